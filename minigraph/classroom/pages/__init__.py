"""What people read: the class report, and students' work made safe to show."""
