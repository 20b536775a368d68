"""The two documents' recipes as they were printed, faults included. No default uses them."""
