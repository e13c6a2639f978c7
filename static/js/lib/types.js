/**
 * What the API sends and takes. See /docs for the meaning of each field.
 *
 * @typedef {{shape: number[], data: ArrayLike<number>}} Tensor Values in reading order.
 * @typedef {Record<string, Tensor>} Tensors
 * @typedef {{layer: string, unit: number[]}} Place One unit: its channel, then its position.
 * @typedef {{dataset: string, split: string, index: number}} Sample
 * @typedef {{index: number, label: string, probabilities: number[]}} Prediction
 * @typedef {{kernel: number[], stride: number[], dilation: number[], padding: number[][]}} Window
 *
 * @typedef {object} Layer
 * @property {string} name
 * @property {string} type
 * @property {string} title
 * @property {string} summary
 * @property {string[]} inputs
 * @property {"mixing" | "channelwise" | "cellwise" | "reshaping" | "lookup"} wiring
 * @property {string} rule
 * @property {number[]} output_shape
 * @property {Record<string, number[]>} parameter_shapes
 * @property {number} parameter_count
 * @property {number} multiply_adds
 * @property {Window | null} window
 * @property {{start: number[], size: number[], jump: number[]} | null} receptive_field
 * @property {boolean} [flip]
 *
 * @typedef {object} Settings
 * @property {string} optimizer
 * @property {number} learning_rate
 * @property {number} batch_size
 * @property {string} loss
 * @property {number} weight_decay
 * @property {number} augmentation
 * @property {string[]} frozen
 * @property {number | null} train_examples
 *
 * @typedef {object} Preparation
 * @property {string} kind
 * @property {number} [scale]
 * @property {number[]} [mean]
 * @property {number[]} [std]
 * @property {boolean} [bgr]
 * @property {string[]} [vocabulary]
 *
 * @typedef {object} About
 * @property {string} summary
 * @property {string} credit
 * @property {string} limits
 * @property {Record<string, number>} measured
 * @property {string} application
 * @property {string | null} published
 * @property {string | null} samples
 * @property {string | null} warning
 * @property {string | null} attribution
 *
 * @typedef {object} Model
 * @property {string} id
 * @property {string} name
 * @property {boolean} built_in
 * @property {number} step
 * @property {number[]} input_shape
 * @property {Preparation} preparation
 * @property {string[] | null} classes
 * @property {string | null} dataset
 * @property {number} parameter_count
 * @property {Layer[]} layers
 * @property {{input_shape: number[], layers: any[]}} architecture
 * @property {Settings} settings
 * @property {{seed?: number, initialisation?: string} | null} origin
 * @property {About | null} about
 *
 * @typedef {object} Term
 * @property {string} layer
 * @property {number[] | null} unit
 * @property {number} value
 * @property {number | null} factor
 * @property {number} product
 *
 * @typedef {{layer: string, units: Tensor, values: Tensor, factors: Tensor, products: Tensor}} Operands
 *
 * @typedef {object} Explanation
 * @property {string} rule
 * @property {number} value
 * @property {number} total
 * @property {number | null} offset
 * @property {boolean} silenced
 * @property {Term[]} terms
 * @property {{count: number, sum: number}} remainder
 * @property {Operands[]} groups
 */

export {};
