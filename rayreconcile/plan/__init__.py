"""`rayreconcile plan`: runs the real reconcilers in memory, and says what they did."""
