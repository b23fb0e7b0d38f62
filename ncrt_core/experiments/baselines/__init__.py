"""The methods that the papers compare with. None is told the noise rate."""
