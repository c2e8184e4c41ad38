"""The experiments of Bandyopadhyay and Zhao (2020): LSTMs that translate a query and its result."""
