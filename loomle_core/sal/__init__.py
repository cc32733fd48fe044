"""SAL, the text language of requests and results: its model, parser and printer. No I/O, no Unreal."""
