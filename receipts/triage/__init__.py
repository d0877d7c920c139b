"""Ranks runs by how likely they are to have gone wrong. Pure: only `training` needs scikit-learn."""
