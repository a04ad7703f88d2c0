"""What the server sends back. Each model has the name and the fields of its schema in the OpenAPI document."""
