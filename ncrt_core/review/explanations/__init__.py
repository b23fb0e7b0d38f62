"""Why a row or a group is doubted, in words and histograms."""
