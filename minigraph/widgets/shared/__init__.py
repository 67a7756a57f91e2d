"""What several widgets use: pictures, captions, controls and live training."""
