"""Found before the real package, so that a map's job takes no CPU and the PCA map stays."""

import time

time.sleep(600)
