"""Tables, statistics, figures and the HTML page. Private to the workflow."""
