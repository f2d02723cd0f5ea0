"""The voting networks: training, calibration, the (n, k) rule and refusals."""
