from recite.text.metadata import mask_metadata

__all__ = ["mask_metadata"]
