"""A document to one format per module. All escaping happens here."""
