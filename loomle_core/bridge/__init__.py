"""A client for the LoomleBridge plugin in a running Unreal Editor, protocols 5 and 6."""
