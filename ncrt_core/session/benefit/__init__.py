"""Did the review help? One classifier, trained on the labels before it and on those after."""
