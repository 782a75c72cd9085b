"""Scripts of the build and of the manual."""
