"""Shows the API's replies to a person."""
