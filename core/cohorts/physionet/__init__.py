"""The PhysioNet/CinC Challenge 2012 data: the first 48 hours of ICU stays, with days to death."""
