"""Define the validation rules, each as one function."""
