"""Training, inference and serving of the classifiers of every task.

Tasks are defined in tasks/, candidates in classifiers/, and both are listed in registry.py. This package is imported on
every run, so its modules import scipy, scikit-learn, torch and MLflow inside the functions that use them.
"""
