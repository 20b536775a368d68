"""Multi-criteria decisions by WASPAS, TOPSIS and VIKOR."""
