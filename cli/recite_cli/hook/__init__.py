"""`recite hook`. It runs before every prompt, so it loads neither httpx nor pydantic: each takes most of its 300 ms."""
