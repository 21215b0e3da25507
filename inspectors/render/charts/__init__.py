"""The Plotly figures. They draw records of the Report, and work nothing out themselves."""
