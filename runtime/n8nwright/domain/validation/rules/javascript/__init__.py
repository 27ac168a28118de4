"""Rules for the JavaScript in expressions and Code nodes."""
