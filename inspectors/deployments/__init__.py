"""Groups what was read into servers, engines and machines."""
