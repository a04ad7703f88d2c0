"""`recite check`: tries a live endpoint as a program would, and erases what it made."""
