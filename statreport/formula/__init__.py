"""R formula text to terms, model frame and design matrix."""
