"""`verify`: concrete calls that show what a model may send, and a test of the laws on generated calls."""

from schemalint.verifying.verification import Counterexample, Verification, verify

__all__ = ["Counterexample", "Verification", "verify"]
