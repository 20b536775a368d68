"""The ways in which serank declines to give an answer."""


class InputError(ValueError):
    """The input cannot be used as it is. The message gives the cause and the remedy."""


class ConvergenceError(RuntimeError):
    """A sampler did not converge, even with more draws."""


class NotebookError(RuntimeError):
    """A notebook stopped. The message names it and the cause."""
