"""The nodes of the bodyrep graph. Each converts messages, calls the library and publishes."""
