"""What several learners share. Private."""
