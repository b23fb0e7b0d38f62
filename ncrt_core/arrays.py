"""Names for the array shapes that cross module boundaries."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

FloatVector = NDArray[np.floating[Any]]
FloatMatrix = NDArray[np.floating[Any]]
IntVector = NDArray[np.integer[Any]]
IntMatrix = NDArray[np.integer[Any]]
BoolVector = NDArray[np.bool_]

UNLABELLED = -1  # the class code of a row with no label
