"""The document as WordprocessingML."""
