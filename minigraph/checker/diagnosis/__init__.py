"""From failed trials to a message that names the mistake. Start reading at `finding.py`."""
