"""The default extractor: rules for English, with no language model and no network."""
