"""The prediction methods, their shared solvers and calibration."""
