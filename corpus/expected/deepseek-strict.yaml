add_event:
  exact: true
  schema:
    type: object
    properties:
      title: {type: string, description: At least 1 character., pattern: ^(.|\s)+$}
      starts: {type: string, pattern: '^(?:(?:\d\d[2468][048]|\d\d[13579][26]|\d\d0[48]|[02468][048]00|[13579][26]00)-02-29|\d{4}-(?:(?:0[13578]|1[02])-(?:0[1-9]|[12]\d|3[01])|(?:0[469]|11)-(?:0[1-9]|[12]\d|30)|(?:02)-(?:0[1-9]|1\d|2[0-8])))$',
        description: 'Format: date.'}
      minutes:
        anyOf:
        - {default: 30, type: integer, exclusiveMinimum: 0, maximum: 480, multipleOf: 15}
        - {type: 'null'}
      place:
        anyOf:
        - type: object
          properties:
            item_1: {type: number}
            item_2: {type: string}
          required: [item_1, item_2]
          additionalProperties: false
        - {type: 'null'}
        description: Floor and room. The items of an array, in order.
      link:
        anyOf:
        - {type: string}
        - {type: 'null'}
        description: 'Format: uri.'
    required: [title, starts, minutes, place, link]
    additionalProperties: false
update_event:
  exact: false
  schema:
    type: object
    properties:
      id: {type: string}
      note:
        anyOf:
        - type: object
          properties:
            value:
              type: [string, 'null']
          required: [value]
          additionalProperties: false
        - {type: 'null'}
        description: 'Null leaves this out; {"value": null} sets it to null.'
      priority:
        anyOf:
        - {type: number, const: 1}
        - {type: number, const: 2}
        - {type: number, const: 3}
        - {type: 'null'}
      labels:
        anyOf:
        - type: array
          items:
            type: object
            properties:
              key: {type: string}
              value: {type: boolean}
            required: [key, value]
            additionalProperties: false
        - {type: 'null'}
        description: A map, as a list of entries with distinct keys.
      repeat:
        anyOf:
        - type: object
          properties:
            every:
              type: string
              enum: [day]
          required: [every]
          additionalProperties: false
        - type: object
          properties:
            every:
              type: string
              enum: [week]
            on:
              type: string
              enum: [mon, wed, fri]
          required: [every, on]
          additionalProperties: false
        - {type: 'null'}
    required: [id, note, priority, labels, repeat]
    additionalProperties: false
set_climate:
  exact: false
  schema:
    type: object
    properties:
      mode:
        type: string
        enum: [auto, manual]
      vent:
        anyOf:
        - {type: integer, minimum: 0, maximum: 100}
        - {type: 'null'}
        description: Percent open.
      sensors:
        anyOf:
        - type: array
          items: {type: string}
        - {type: 'null'}
        description: No duplicate items.
      note:
        anyOf:
        - type: object
          properties:
            value:
              type: [string, 'null']
          required: [value]
          additionalProperties: false
        - {type: 'null'}
        description: 'Null leaves this out; {"value": null} sets it to null.'
      celsius:
        anyOf:
        - {type: number, exclusiveMinimum: 0}
        - {type: 'null'}
    required: [mode, vent, sensors, note, celsius]
    description: If mode is "manual", then celsius is a number (greater than 0).
    additionalProperties: false
find_bed:
  exact: false
  schema:
    type: object
    properties:
      number:
        anyOf:
        - {type: integer}
        - {type: 'null'}
      crop[latin]:
        anyOf:
        - {type: string, pattern: '^(?!unknown)[A-Z]'}
        - {type: 'null'}
      extra:
        anyOf:
        - {type: string, pattern: '^\{.*\}$'}
        - {type: 'null'}
        description: 'Anything else to match. Written as JSON text: object.'
    description: 'At least one of these must hold: number is given | ["crop[latin]"] is given.'
    additionalProperties: false
    required: [number, 'crop[latin]', extra]
place_order:
  exact: false
  schema:
    description: Place an order and say where it goes.
    properties:
      ship_to:
        description: Where the parcel goes.
        properties:
          street: {type: string}
          city: {type: string}
          postcode: {pattern: '^[0-9]{5}$', type: string}
        required: [street, city, postcode]
        type: object
        additionalProperties: false
      lines:
        items:
          properties:
            sku: {description: Product code., type: string}
            quantity:
              anyOf:
              - {default: 1, exclusiveMinimum: 0, type: integer}
              - {type: 'null'}
            size:
              anyOf:
              - enum: [small, large]
                type: string
              - {type: 'null'}
          required: [sku, quantity, size]
          type: object
          additionalProperties: false
        type: array
        description: At least 1 item.
      payment:
        anyOf:
        - properties:
            kind:
              enum: [card]
              type: string
            last_four: {type: string}
          required: [kind, last_four]
          type: object
          additionalProperties: false
        - properties:
            kind:
              enum: [invoice]
              type: string
            due: {type: string, description: 'Format: date.'}
          required: [kind, due]
          type: object
          additionalProperties: false
    required: [ship_to, lines, payment]
    type: object
    additionalProperties: false
find_orders:
  exact: false
  schema:
    description: Search past orders.
    properties:
      where:
        properties:
          field: {type: string}
          equals:
            anyOf:
            - {type: string}
            - {type: integer}
          any_of:
            anyOf:
            - items:
                properties:
                  field: {type: string}
                  equals:
                    anyOf:
                    - {type: string}
                    - {type: integer}
                  any_of:
                    anyOf:
                    - items:
                        properties:
                          field: {type: string}
                          equals:
                            anyOf:
                            - {type: string}
                            - {type: integer}
                          any_of:
                            anyOf:
                            - items: {type: string, description: 'Recursive: the same shape as the Filter that holds it. Written
                                  as JSON text: object.', pattern: '^\{.*\}$'}
                              type: array
                            - {type: 'null'}
                            description: 'Default: [].'
                        required: [field, equals, any_of]
                        type: object
                        additionalProperties: false
                      type: array
                    - {type: 'null'}
                    description: 'Default: [].'
                required: [field, equals, any_of]
                type: object
                additionalProperties: false
              type: array
            - {type: 'null'}
            description: 'Default: [].'
        required: [field, equals, any_of]
        type: object
        additionalProperties: false
      limit:
        anyOf:
        - {default: 20, maximum: 100, minimum: 1, type: integer}
        - {type: 'null'}
    required: [where, limit]
    type: object
    additionalProperties: false
count_stock:
  exact: false
  schema:
    description: Set the stock level of several products.
    properties:
      levels:
        type: array
        items:
          type: object
          properties:
            key: {type: string}
            value: {type: integer}
          required: [key, value]
          additionalProperties: false
        description: A map, as a list of entries with distinct keys.
    required: [levels]
    type: object
    additionalProperties: false
