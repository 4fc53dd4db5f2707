add_event:
  exact: false
  schema:
    type: object
    properties:
      title: {type: string, minLength: 1}
      starts: {type: string, format: date, pattern: '^(?:(?:\d\d[2468][048]|\d\d[13579][26]|\d\d0[48]|[02468][048]00|[13579][26]00)-02-29|\d{4}-(?:(?:0[13578]|1[02])-(?:0[1-9]|[12]\d|3[01])|(?:0[469]|11)-(?:0[1-9]|[12]\d|30)|(?:02)-(?:0[1-9]|1\d|2[0-8])))$'}
      minutes: {type: integer, maximum: 480, minimum: 1, description: 'Default: 30. A multiple of 15.'}
      place:
        type: array
        minItems: 2
        maxItems: 2
        description: Floor and room.
        prefixItems:
        - {type: number}
        - {type: string}
        items: false
      link: {type: string, description: 'Format: uri.'}
    required: [title, starts]
update_event:
  exact: false
  schema:
    type: object
    properties:
      id: {type: string}
      note:
        type: [string, 'null']
      priority:
        type: number
        enum: [1, 2, 3]
      labels: {type: object, description: 'Each value: boolean.'}
      repeat:
        anyOf:
        - type: object
          properties:
            every:
              type: string
              enum: [day]
          required: [every]
        - type: object
          properties:
            every:
              type: string
              enum: [week]
            on:
              type: string
              enum: [mon, wed, fri]
          required: [every, on]
    required: [id]
set_climate:
  exact: false
  schema:
    type: object
    properties:
      mode:
        type: string
        enum: [auto, manual]
      vent: {type: integer, minimum: 0, maximum: 100, description: Percent open.}
      sensors:
        type: array
        items: {type: string}
        description: No duplicate items.
      note:
        type: [string, 'null']
      celsius:
        anyOf:
        - {type: number, description: Greater than 0., minimum: 0}
        - {}
    required: [mode]
    description: If mode is "manual", then celsius is a number (greater than 0).
find_bed:
  exact: true
  schema:
    type: object
    properties:
      number: {type: integer}
      crop[latin]: {type: string, pattern: '^(?!unknown)[A-Z]'}
      extra: {type: object, description: Anything else to match.}
    anyOf:
    - required: [number]
    - required: ['crop[latin]']
place_order:
  exact: true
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
      lines:
        items:
          properties:
            sku: {description: Product code., type: string}
            quantity: {type: integer, minimum: 1, description: 'Default: 1.'}
            size:
              anyOf:
              - enum: [small, large]
                type: string
              - {type: 'null'}
          required: [sku]
          type: object
        minItems: 1
        type: array
      payment:
        discriminator: {propertyName: kind}
        anyOf:
        - properties:
            kind:
              enum: [card]
              type: string
            last_four: {type: string}
          required: [kind, last_four]
          type: object
        - properties:
            kind:
              enum: [invoice]
              type: string
            due: {format: date, type: string}
          required: [kind, due]
          type: object
    required: [ship_to, lines, payment]
    type: object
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
            items:
              properties:
                field: {type: string}
                equals:
                  anyOf:
                  - {type: string}
                  - {type: integer}
                any_of:
                  items:
                    properties:
                      field: {type: string}
                      equals:
                        anyOf:
                        - {type: string}
                        - {type: integer}
                      any_of:
                        items: {type: object, description: 'Recursive: the same shape as the Filter that holds it.'}
                        type: array
                        description: 'Default: [].'
                    required: [field, equals]
                    type: object
                  type: array
                  description: 'Default: [].'
              required: [field, equals]
              type: object
            type: array
            description: 'Default: [].'
        required: [field, equals]
        type: object
      limit: {maximum: 100, minimum: 1, type: integer, description: 'Default: 20.'}
    required: [where]
    type: object
count_stock:
  exact: false
  schema:
    description: Set the stock level of several products.
    properties:
      levels: {type: object, description: 'Each value: integer.'}
    required: [levels]
    type: object
