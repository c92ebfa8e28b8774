"""The inspector widget, for rqt and alone. It only asks the nodes, and never moves the arm."""
