import { mount } from '../../components/mount';
import { Popup } from '../../components/popup/popup';

mount(<Popup />);
