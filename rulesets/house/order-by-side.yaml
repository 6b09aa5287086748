format: 1
id: order-by-side
name: Torg, with sides taking turns
description: >
  As in Torg, one whole side acts and then the other, and which goes first is settled anew each round. An even roll
  stands in for the card from the Drama Deck.
extends: torg-kit

fight:
  order: 1d100
  order_for: side
  reorder: each_round

examples:
  - name: Between twins, neither side has the better of the order
    sides:
      left: {Ada: {like: soldier}}
      right: {Bo: {like: soldier}}
    odds:
      wins.left: {min: 49%, max: 51%}
