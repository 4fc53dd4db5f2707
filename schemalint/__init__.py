__version__ = "0.1.0"
from schemalint.engine.transformed import transform
from schemalint.errors import *
