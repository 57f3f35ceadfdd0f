"""The HTML page. Each section has a module that decides and words all that it says, and a template that lays it out."""
