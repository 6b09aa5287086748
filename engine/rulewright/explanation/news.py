from .announcements import sheet_changes as sheet_changes
