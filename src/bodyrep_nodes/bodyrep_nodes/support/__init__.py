"""What all nodes share: settings as parameters, guarded inputs, diagnostics and conversions."""
