format: 1
id: gentle-criticals
name: WFRP, with gentler criticals
description: Every critical hit is read two columns further left on the chart.
extends: wfrp

changes:
  - in: critical_hit
    before: severity
    steps:
      - id: soften
        note: Critical values count as 2 lower, and at least 1.
        set:
          critical_value: max(1, min(critical_value, 10) - 2)

procedures:
  critical_hit:
    examples:
      - name: A critical value of 4 never kills outright
        inputs: {location: body, critical_value: 4}
        odds:
          dead: {true: 0}
      - name: The worst roll
        inputs: {location: body, critical_value: 4}
        dice: [1]
        expect: {result: 7, dead: false}
