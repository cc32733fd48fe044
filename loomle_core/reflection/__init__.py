"""What Loomle knows of Unreal's types, and where each fact came from. docs/reflection.md is the guide."""
