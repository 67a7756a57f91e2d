"""Why a model does not train: `measure/` looks, `findings/` judges, and `report.py` tells."""
