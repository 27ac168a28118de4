"""Apply the operations of `update_workflow` to a workflow in memory."""
