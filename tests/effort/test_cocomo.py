import numpy as np
import pandas as pd
import pytest

from serank.effort.cocomo import with_multipliers
from serank.errors import InputError


@pytest.mark.parametrize(
    "rating", ["Very_High", "very high", "VH", " v. high ", "Very-high", "vhi"]
)
def test_spellings_of_a_rating(rating):
    assert with_multipliers(pd.DataFrame({"RELY": [rating]})).RELY.tolist() == [1.4]


@pytest.mark.parametrize("dtype", [object, "string", "category"])
def test_blanks_and_numbers_stay(dtype):
    ratings = pd.DataFrame({"acap": ["l", None, "0.93"]}, dtype=dtype)
    np.testing.assert_array_equal(with_multipliers(ratings).acap, [1.19, np.nan, 0.93])


def test_a_rating_beyond_the_scale_counts_as_its_end():
    converted = with_multipliers(pd.DataFrame({"time": ["vl"], "lexp": ["xh"]}))
    assert converted.iloc[0].tolist() == [1.0, 0.95]


def test_other_columns_are_left_alone():
    projects = pd.DataFrame({"tool": ["git", "svn"], "risk": ["high", "low"], "time": [3, 4]})
    pd.testing.assert_frame_equal(with_multipliers(projects), projects)


def test_a_stray_word_is_named():
    with pytest.raises(InputError, match="'cplx'.*'hgih'"):
        with_multipliers(pd.DataFrame({"cplx": ["high", "hgih"]}))
