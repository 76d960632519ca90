"""How large a formula and its design may be. Each limit is checked before the memory is taken."""

FORMULA_LENGTH = 250_000
NESTING = 50
TERMS = 100_000
# Crossing two lists of terms tries every pair, even where few new terms come of it.
TERM_PAIRS = 1_000_000
TERM_DEGREE = 32
COLUMNS = 100_000
CELLS = 1_000_000_000
MODEL_LEVELS = 5_000
# A contrast matrix is square, so this is room for four factors of the largest size.
CONTRAST_CELLS = 4 * MODEL_LEVELS**2
# A factor may have more levels on the whole table than on the rows that reach the model.
LEVELS = 50_000
BASIS_COLUMNS = 200
# Of the numbers that `:` and `c` make in one formula, beyond ten for each row of the data.
SEQUENCE_LENGTH = 1_000_000
